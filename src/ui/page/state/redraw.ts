// The state of the page lives in the modules of this folder. When any of it changes, the whole page is drawn again.
let listener = (): void => {};

export function onRedraw(draw: () => void): void {
  listener = draw;
}

export function redraw(): void {
  listener();
}
