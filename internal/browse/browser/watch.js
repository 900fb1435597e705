// Runs in each frame before the page's own scripts. It notes what the page does, and what it is still to do.
// The frames of one origin share one record.

/**
 * @typedef {object} Watch
 * @property {number} effects counts all that a person could notice
 * @property {number} activity counts all that shows the page to be at work
 * @property {number} changed when the DOM last changed
 * @property {number} routed when a script last changed the address
 * @property {boolean} stored whether the page has put something into the browser's storage
 * @property {Set<unknown>} timers those that are worth waiting for
 * @property {Set<unknown>} awaited likewise, the animation frames that are asked for and the bodies that are being read
 * @property {WeakMap<EventTarget, Function[]>} listeners those that hear a click
 * @property {WeakMap<EventTarget, Set<string>>} hears the other events that are listened for
 * @property {WeakMap<Element, ShadowRoot>} roots closed ones too
 * @property {Element[]} failed the elements that could not load or use their file
 * @property {string[]} held what was kept from being sent
 * @property {string[]} opened the addresses of windows that were not opened
 * @property {boolean} acting whether darn has used the page
 */

/** @param {boolean} mayWrite */
function watch(mayWrite) {
  const global = /** @type {any} */ (window);
  /** @type {Watch} */
  let seen = {
    effects: 0, activity: 0, changed: 0, routed: 0, stored: false, timers: new Set(), awaited: new Set(), listeners: new WeakMap(), hears: new WeakMap(), roots: new WeakMap(),
    failed: [], held: [], opened: [], acting: false,
  };
  try {
    seen = global.top.darnWatch ?? seen;
  } catch {
    // The top frame is of another origin.
  }
  Object.defineProperty(window, "darnWatch", { value: seen });
  Object.defineProperty(window, "darnTimeout", { value: setTimeout.bind(window) });

  const effect = () => void seen.effects++;
  const observer = new MutationObserver(() => {
    seen.effects++;
    // The parser is waited for anyway.
    if (document.readyState !== "loading") [seen.changed, seen.activity] = [Date.now(), seen.activity + 1];
  });
  /** @param {Document | ShadowRoot} root */
  const observe = (root) => {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ["scroll", "invalid", "reset", "input", "change", "toggle", "play", "pause", "copy"]) root.addEventListener(type, effect, true);
    root.addEventListener("error", (event) => event.target instanceof Element && seen.failed.push(event.target), true);
  };
  observe(document);

  /** @type {(owner: any, name: string, around: (call: Function, self: any, args: any[]) => unknown) => void} */
  const wrap = (owner, name, around) => {
    if (typeof owner?.[name] === "function") owner[name] = new Proxy(owner[name], { apply: around });
  };
  wrap(Element.prototype, "attachShadow", (call, host, args) => {
    const root = Reflect.apply(call, host, args);
    seen.roots.set(host, root);
    observe(root);
    return root;
  });
  wrap(EventTarget.prototype, "addEventListener", (call, target, args) => {
    if (/^(click|(mouse|pointer)(down|up))$/.test(args[0]) && args[1]) {
      seen.listeners.set(target ?? window, [...(seen.listeners.get(target ?? window) ?? []), args[1]]);
    } else if (/^(dblclick|change)$/.test(args[0]) && target instanceof Element && !Object.keys(target).some((key) => key.startsWith("_reactListening"))) {
      seen.hears.set(target, (seen.hears.get(target) ?? new Set()).add(args[0]));
    }
    return Reflect.apply(call, target, args);
  });

  // What changes no node.
  /** @type {[any, string][]} */
  const quiet = [
    [Storage.prototype, "setItem removeItem clear"], [History.prototype, "pushState replaceState back forward go"],
    [HTMLElement.prototype, "focus click"], [Element.prototype, "animate scrollIntoView scrollTo scrollBy requestFullscreen"], [window, "scrollTo scrollBy scroll postMessage"],
    [CanvasRenderingContext2D.prototype, "clearRect fillRect fill stroke fillText drawImage putImageData"], [HTMLMediaElement.prototype, "play pause"],
    [CSSStyleSheet.prototype, "insertRule replaceSync"], [Document.prototype, "execCommand"], [HTMLInputElement.prototype, "select"], [AudioScheduledSourceNode.prototype, "start"],
    [IDBDatabase.prototype, "transaction"], [Worker.prototype, "postMessage"], [BroadcastChannel.prototype, "postMessage"], [HTMLCanvasElement.prototype, "getContext toBlob"],
    [Navigator.prototype, "share vibrate"], [Geolocation.prototype, "getCurrentPosition watchPosition"], [global.MediaDevices?.prototype, "getUserMedia getDisplayMedia"],
    [global.Notification, "requestPermission"], [global.SpeechSynthesis?.prototype, "speak"], [Selection.prototype, "addRange selectAllChildren"], [Animation.prototype, "play pause reverse"],
  ];
  for (const [owner, names] of quiet) {
    for (const name of names.split(" ")) wrap(owner, name, (call, self, args) => (effect(), Reflect.apply(call, self, args)));
  }
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement]) {
    for (const name of ["value", "checked"]) {
      const { set, ...rest } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
      if (set) Object.defineProperty(prototype, name, { ...rest, set: new Proxy(set, { apply: (call, self, args) => (effect(), Reflect.apply(call, self, args)) }) });
    }
  }

  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  if (cookie?.set) Object.defineProperty(Document.prototype, "cookie", { ...cookie, set: new Proxy(cookie.set, { apply: (call, self, args) => (effect(), Reflect.apply(call, self, args)) }) });
  wrap(Storage.prototype, "setItem", (call, self, args) => ((seen.stored ||= self === localStorage), Reflect.apply(call, self, args)));
  wrap(History.prototype, "pushState", (call, self, args) => ((seen.routed = Date.now()), Reflect.apply(call, self, args)));
  // A body that has arrived may take a while to reach the script.
  for (const name of ["json", "text", "blob", "arrayBuffer"]) {
    wrap(Response.prototype, name, (call, self, args) => (seen.awaited.add(self), Reflect.apply(call, self, args).finally(() => seen.awaited.delete(self))));
  }
  // React draws in slices, and sends itself a message for each.
  wrap(MessagePort.prototype, "postMessage", (call, self, args) => (seen.activity++, Reflect.apply(call, self, args)));

  // What would leave the page, or needs a person's consent.
  wrap(window, "print", effect);
  for (const name of ["write", "writeText"]) wrap(global.Clipboard?.prototype, name, async () => effect());
  wrap(window, "open", (_call, _self, [url]) => {
    effect();
    seen.opened.push(String(URL.parse(url ?? "", document.baseURI)));
    return { focus() {}, close() {}, postMessage() {}, location: {}, document: document.implementation.createHTMLDocument() };
  });
  wrap(WebSocket.prototype, "send", (call, socket, args) => {
    const own = new URL(socket.url).host === location.host;
    if (socket.protocol !== "vite-hmr") effect();
    if ((mayWrite && own) || !seen.acting || socket.protocol === "vite-hmr") return Reflect.apply(call, socket, args);
    seen.held.push(socket.url);
  });
  // A request that is held would stop a page that waits for it.
  wrap(XMLHttpRequest.prototype, "open", (call, request, args) => Reflect.apply(call, request, mayWrite || /^get$/i.test(args[0]) ? args : [args[0], args[1], true, ...args.slice(3)]));

  // A short timer is waited for, unless it is one of a chain that goes on and on. What a clock changes is no effect.
  let depth = 0;
  /** @type {(callback: Function, level: number, done?: () => void) => Function} */
  const later = (callback, level, done) =>
    /** @type {(this: unknown, ...args: unknown[]) => void} */
    function (...args) {
      done?.();
      depth = level;
      try {
        callback.apply(this, args);
      } finally {
        if (level > 2) observer.takeRecords();
        queueMicrotask(() => (depth = 0));
      }
    };
  // Whether a long timer runs before the page is left depends on the machine's speed, so what it throws does not count.
  /** @type {(callback: Function) => Function} */
  const hushed = (callback) =>
    /** @type {(this: unknown, ...args: unknown[]) => void} */
    function (...args) {
      try {
        callback.apply(this, args);
      } catch {
        // The page goes on as it would have.
      }
    };
  wrap(window, "setTimeout", (call, self, [callback, delay = 0, ...rest]) => {
    if (typeof callback !== "function") return Reflect.apply(call, self, [callback, delay]);
    const level = depth + (delay < 100 ? 0.25 : delay < 900 ? 1 : 3);
    const short = delay <= (seen.acting ? 1500 : 600);
    const id = Reflect.apply(call, self, [later(short ? callback : hushed(callback), depth ? level : Math.min(level, 2), () => seen.timers.delete(id)), delay, ...rest]);
    if (short && (depth === 0 || level <= 2) && window === top) seen.timers.add(id);
    return id;
  });
  // A frame that is asked for is waited for, unless it is one of an animation.
  wrap(window, "requestAnimationFrame", (call, self, [callback]) => {
    const level = depth + 0.5;
    const id = Reflect.apply(call, self, [typeof callback === "function" ? later(callback, Math.min(level, 2), () => seen.awaited.delete(id)) : callback]);
    if (level < 2 && window === top) seen.awaited.add(id);
    return id;
  });
  wrap(window, "cancelAnimationFrame", (call, self, args) => (window === top && seen.awaited.delete(args[0]), Reflect.apply(call, self, args)));
  wrap(window, "clearTimeout", (call, self, args) => (window === top && seen.timers.delete(args[0]), Reflect.apply(call, self, args)));
  wrap(window, "setInterval", (call, self, [callback, ...rest]) => (seen.acting && effect(), Reflect.apply(call, self, [typeof callback === "function" ? later(callback, 3) : callback, ...rest])));

  // The browser would ask for these late, or never.
  addEventListener("DOMContentLoaded", () => {
    for (const icon of document.querySelectorAll("link[rel~=icon][href]")) new Image().src = /** @type {HTMLLinkElement} */ (icon).href;
    for (const image of document.images) if (image.loading === "lazy") image.loading = "eager";
  });
}
