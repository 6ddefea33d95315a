export function isPostgresUrl(url: string): boolean {
  return /^postgres(ql)?:\/\//.test(url) && URL.canParse(url);
}

/** The texts to redact so that a URL's password is never shown. */
export function passwordsIn(url: string): (string | undefined)[] {
  const { password, searchParams } = new URL(url);

  // The delimiters are included, since a password such as "lakemap" also names much else.
  return [password && `:${password}@`, searchParams.get('password') ?? undefined];
}
