/** Tests that need Firefox are skipped when this is unset. */
export const firefoxPath = process.env.HEAPWEIGHT_FIREFOX || undefined;

const OFFLINE = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "dom.push.connection.enabled": false,
};

export async function launchFirefox(preferences = {}) {
  const extraPrefsFirefox = { ...OFFLINE, ...preferences };
  const { launch } = await import("puppeteer-core");
  return launch({ browser: "firefox", executablePath: firefoxPath, extraPrefsFirefox, timeout: 0 });
}
