import { type ReactNode, useState } from 'react';

const KEYWORDS =
  /\b(select|from|where|join|left|right|inner|outer|full|cross|on|using|as|and|or|not|in|is|null|group|order|by|having|limit|union|all|distinct|case|when|then|else|end|with|insert|into|overwrite|merge|matched|update|set|delete|create|replace|table|view|values|over|partition)\b/i;

const YAML_KEYS = /(\b(?<=^[ -]*)\w+(?=:))/m;

interface Props {
  code: string;
  language?: 'SQL' | 'YAML';
}

export function CodeBlock({ code, language = 'SQL' }: Props): ReactNode {
  const [copied, setCopied] = useState<string>();
  const pieces = code.split(language === 'SQL' ? KEYWORDS : YAML_KEYS);

  const copy = (): void => {
    navigator.clipboard.writeText(code).then(
      () => setCopied(code),
      () => setCopied(undefined),
    );
  };

  return (
    <div className="code-block">
      {/* Browsers keep the clipboard from a page served over plain HTTP by another machine. */}
      {window.isSecureContext && (
        <button type="button" className="button small" onClick={copy}>
          {copied === code ? 'Copied' : `Copy ${language}`}
        </button>
      )}
      <pre>
        {pieces.map((piece, index) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: a piece has only its place to go by.
          index % 2 === 1 ? <b key={index}>{piece}</b> : piece,
        )}
      </pre>
    </div>
  );
}
