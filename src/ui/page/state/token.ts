// The server's auth_token. It is kept for this tab alone, and a new tab asks the open ones of this origin for it.
// Local storage would leave it for whoever serves on this port next.
const KEY = "token";
const PATIENCE_MS = 300;
const tabs = new BroadcastChannel(KEY);

export function token(): string {
  return sessionStorage.getItem(KEY) ?? "";
}

export function setToken(value: string): void {
  sessionStorage.setItem(KEY, value);
}

export function shareToken(): void {
  if (location.hash) {
    setToken(decodeURIComponent(location.hash.slice(1)));
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  tabs.addEventListener("message", ({ data }) => {
    if (data === null && token()) tabs.postMessage(token());
    else if (data && !token()) setToken(data);
  });
}

/** A tab that is slow to answer is still heard, and the next pulse then gets through. */
export async function borrowToken(): Promise<void> {
  tabs.postMessage(null);
  await new Promise((done) => setTimeout(done, PATIENCE_MS));
}
