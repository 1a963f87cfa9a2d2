/** Tests that need Chromium are skipped when this is unset. */
export const chromiumPath = process.env.HEAPWEIGHT_CHROMIUM || undefined;

const OFFLINE = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND",
];

export async function launchChromium(extraArgs = []) {
  // Chromium refuses to start its sandbox as root.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = ["--disable-gpu", ...sandbox, ...OFFLINE, ...extraArgs];
  const { launch } = await import("puppeteer-core");
  return launch({ executablePath: chromiumPath, args, pipe: true, timeout: 0 });
}
