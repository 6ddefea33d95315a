import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import { formatCount } from '../text/format.js';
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
  label: string;
  title?: string;
  count?: number;
  isChecked: boolean;
  onChange: (isChecked: boolean) => void;
}

export function Checkbox({ label, title, count, isChecked, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="check inline tight" title={title}>
      <input
        type="checkbox"
        checked={isChecked}
        onChange={({ target }) => onChange(target.checked)}
      />
      <span className="grow">{label}</span>
      {count !== undefined && <span className="small muted">{formatCount(count)}</span>}
    </label>
  );
}
