import { type ReactNode, useState } from 'react';
import { Button } from './controls.js';

const KEYWORDS =
  /\b(select|from|where|join|left|right|inner|outer|full|cross|on|using|as|and|or|not|in|is|null|group|order|by|having|limit|union|all|distinct|case|when|then|else|end|with|insert|into|overwrite|merge|matched|update|set|delete|create|replace|table|view|values|over|partition)\b/i;

const YAML_KEYS = /(\b(?<=^[ -]*)\w+(?=:))/m;

const HEADINGS = /(^#.*)/m;

interface Props {
  code: string;
  language?: 'SQL' | 'YAML' | 'Markdown';
}

export function CodeBlock({ code, language = 'SQL' }: Props): ReactNode {
  const [copied, setCopied] = useState<string>();
  const pieces = code.split({ SQL: KEYWORDS, YAML: YAML_KEYS, Markdown: HEADINGS }[language]);

  const copy = (): void => {
    navigator.clipboard.writeText(code).then(
      () => setCopied(code),
      () => setCopied(undefined),
    );
  };

  return (
    <div className="code-block">
      {/* Browsers deny the clipboard to a page that another machine serves over plain HTTP. */}
      {window.isSecureContext && (
        <Button className="small" onClick={copy}>
          {copied === code ? 'Copied' : `Copy ${language}`}
        </Button>
      )}
      <pre>
        {pieces.map((piece, index) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no key but its position.
          index % 2 === 1 ? <b key={index}>{piece}</b> : piece,
        )}
      </pre>
    </div>
  );
}
