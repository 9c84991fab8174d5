import { type RefObject, useLayoutEffect, useRef, useState } from "react";

// Within this distance of the end, the reader counts as being there.
const NEAR_PX = 60;
// Scrolling goes on for about this long after the gesture.
const GESTURE_MS = 500;
const GESTURES = ["wheel", "touchmove", "keydown", "pointerdown"] as const;

/** Keeps the end of a growing chat in view for as long as the reader stays there. */
export function useFollowing(scroller: RefObject<HTMLElement | null>, allowed: boolean) {
  const state = useRef({ following: true, allowed, top: 0, height: 0 });
  state.current.allowed = allowed;
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const view = scroller.current as HTMLElement;
    const now = state.current;
    let gestureAt = Number.NEGATIVE_INFINITY;
    const note = (event: Event) => {
      const downward = event instanceof WheelEvent && event.deltaY >= 0;
      // A press on the scroller itself is on its bar.
      if (!downward && (event.type !== "pointerdown" || event.target === view)) gestureAt = performance.now();
    };
    const measure = () => {
      const distance = view.scrollHeight - view.scrollTop - view.clientHeight;
      // The list moves the position too, whenever it learns a message's real height.
      const byReader = view.scrollHeight === now.height || performance.now() - gestureAt < GESTURE_MS;
      if (view.scrollTop < now.top && byReader && distance > 2) now.following = false;
      else if (view.scrollTop > now.top && byReader && distance < NEAR_PX) now.following = true;
      Object.assign(now, { top: view.scrollTop, height: view.scrollHeight });
      setAway(!now.following && distance > NEAR_PX);
      return distance;
    };
    const resized = new ResizeObserver(() => {
      const distance = measure();
      if (now.following && now.allowed) view.scrollTop = view.scrollHeight;
      else if (distance > NEAR_PX) now.following = false;
      measure();
    });
    for (const element of [view, ...view.children]) resized.observe(element);
    const life = new AbortController();
    view.addEventListener("scroll", measure, { signal: life.signal });
    for (const type of GESTURES) view.addEventListener(type, note, { signal: life.signal, passive: true });
    return () => {
      resized.disconnect();
      life.abort();
    };
  }, [scroller]);

  const [controls] = useState(() => ({
    follow() {
      state.current.following = true;
      scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
    isFollowing: () => state.current.following,
    letGo() {
      state.current.following = false;
    },
  }));
  return { away, ...controls };
}
