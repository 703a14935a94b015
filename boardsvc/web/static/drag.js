// Dragging, by mouse, pen or finger.

const DRAG_FROM_PX = 6;

/**
 * Call it with a `pointerdown`. Once the pointer has gone far enough for it not to be a click,
 * `on.move({x, y})` is told how far, and then `on.drop(element)` what lies under it at the end, or
 * null if the drag was broken off. What is dragged needs `pointer-events: none`.
 */
export function followDrag(start, on) {
  if (start.button !== 0) return;
  const gesture = new AbortController();
  const listen = (type, listener) =>
    addEventListener(type, (event) => event.pointerId === start.pointerId && listener(event), {
      signal: gesture.signal,
    });
  let dragging = false;
  const end = (element) => {
    gesture.abort();
    if (!dragging) return;
    // A drag that ends where it began would also be a click.
    const settled = new AbortController();
    const options = { capture: true, signal: settled.signal };
    addEventListener("click", (event) => event.stopPropagation(), options);
    addEventListener("pointerdown", () => settled.abort(), options);
    setTimeout(() => settled.abort());
    on.drop(element);
  };
  listen("pointermove", ({ clientX, clientY }) => {
    const [x, y] = [clientX - start.clientX, clientY - start.clientY];
    dragging ||= Math.hypot(x, y) > DRAG_FROM_PX;
    if (dragging) on.move({ x, y });
  });
  listen("pointercancel", () => end(null));
  listen("pointerup", ({ clientX, clientY }) => end(document.elementFromPoint(clientX, clientY)));
}
