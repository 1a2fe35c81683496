// The service worker. It keeps one whole release, and drops the one before only when the new one is complete.
// web/assemble.sh fills in the two constants.
const FOLDER = "%FOLDER%";
const FILES = ["%FILES%"];

/** These keep their names from release to release, so the network is asked first. */
const ENTRY_FILES = ["index.html", "courier.html", "config.json"];
const NETWORK_PATIENCE_MS = 4000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
const cacheName = `${scope} ${FOLDER}`;

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.method !== "GET" || !address.startsWith(scope)) return;
  const file = address.slice(scope.length) || "index.html";
  if (FILES.includes(file)) event.respondWith(cacheFirst(file));
  else if (ENTRY_FILES.includes(file)) event.respondWith(networkFirst(event.request, file));
});

/** @returns {Promise<void>} */
async function install() {
  const cache = await caches.open(cacheName);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "force-cache" })));
  for (const file of ENTRY_FILES) {
    const response = await fetch(file, { cache: "no-cache" });
    if (file === "index.html" && !(await response.clone().text()).includes(FOLDER)) {
      throw new Error("index.html belongs to another release.");
    }
    // A copy, since a response that was redirected cannot answer a navigation.
    await cache.put(file, new Response(response.body, response));
  }
  await worker.skipWaiting();
}

/** @returns {Promise<void>} */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * @param {string} file
 * @returns {Promise<Response>}
 */
async function cacheFirst(file) {
  return (await caches.match(file, { cacheName, ignoreVary: true })) ?? fetch(file);
}

/**
 * @param {Request} request
 * @param {string} file
 * @returns {Promise<Response>}
 */
async function networkFirst(request, file) {
  try {
    const response = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(NETWORK_PATIENCE_MS) });
    if (response.status >= 500) return await cacheFirst(file);
    // The host's settings change apart from releases, and must hold offline too.
    if (file === "config.json") await (await caches.open(cacheName)).put(file, response.clone());
    return response;
  } catch {
    return cacheFirst(file);
  }
}
