// The slim image has neither curl nor wget.
const response = await fetch(`http://127.0.0.1:${process.argv[2]}/healthz`);

process.exit(response.ok ? 0 : 1);
