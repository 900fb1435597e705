// Screenshots. Each is fetched with the token once it is nearly in sight.

import { Outage, path, request } from "./api.js";
import { h } from "./dom.js";

customElements.define("walk-picture", class extends HTMLElement {
  #url = "";
  #sight = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#load(), { rootMargin: "600px" });

  connectedCallback() {
    this.#sight.observe(this);
  }

  disconnectedCallback() {
    this.#sight.disconnect();
    URL.revokeObjectURL(this.#url);
  }

  async #load() {
    this.#sight.disconnect();
    try {
      const image = await (await request(this.dataset.key ?? "")).blob();
      if (!this.isConnected) return;
      this.#url = URL.createObjectURL(image);
      this.replaceChildren(h("a", { href: this.#url, target: "_blank" }, h("img", { src: this.#url, alt: this.dataset.alt })));
    } catch (error) {
      if (error instanceof Outage) setTimeout(() => this.isConnected && this.#sight.observe(this), 2000);
      else this.replaceChildren("No screenshot");
    }
  }
});

/** @param {string | undefined} file its path, which ends in the walk's id and a name @param {string} alt */
export function picture(file, alt) {
  if (!file) return null;
  const [walk, name] = file.split("/").slice(-2);
  return h("walk-picture", { class: "picture", "data-key": path`/api/walks/${walk}/screenshots/${name}`, "data-alt": alt, "data-own": true });
}
