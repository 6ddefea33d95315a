import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import { Icon, type IconName } from './icon.js';

export function Button({ className = '', ...props }: ComponentProps<'button'>): ReactNode {
  return <button type="button" className={`button ${className}`} {...props} />;
}

interface LinkProps {
  href: string;
  icon?: IconName;
  text: string;
}

export function ButtonLink({ href, icon, text }: LinkProps): ReactNode {
  return (
    <Link className="button" href={href}>
      {icon && <Icon name={icon} />}
      {text}
    </Link>
  );
}

interface CheckboxProps {
  title?: string;
  isChecked: boolean;
  onChange: (isChecked: boolean) => void;
  children: ReactNode;
}

export function Checkbox({ title, isChecked, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="check" title={title}>
      <input
        type="checkbox"
        checked={isChecked}
        onChange={({ target }) => onChange(target.checked)}
      />
      {children}
    </label>
  );
}
