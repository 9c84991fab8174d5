import { type RefObject, useLayoutEffect, useRef, useState } from "react";

// Within this distance of the end, the reader counts as being there.
const NEAR_PX = 60;

/** Keeps the end of a growing chat in view for as long as the reader stays there. */
export function useFollowing(scroller: RefObject<HTMLElement | null>, allowed: boolean) {
  const state = useRef({ following: true, allowed, top: 0, height: 0 });
  state.current.allowed = allowed;
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const view = scroller.current as HTMLElement;
    const now = state.current;
    const measure = () => {
      const distance = view.scrollHeight - view.scrollTop - view.clientHeight;
      // Content that shrinks moves the position up too, and that is not the reader's doing.
      if (view.scrollTop < now.top && view.scrollHeight >= now.height && distance > 2) now.following = false;
      else if (view.scrollTop > now.top && distance < NEAR_PX) now.following = true;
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
    view.addEventListener("scroll", measure);
    return () => {
      resized.disconnect();
      view.removeEventListener("scroll", measure);
    };
  }, [scroller]);

  const [controls] = useState(() => ({
    follow() {
      state.current.following = true;
      scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
    letGo() {
      state.current.following = false;
    },
  }));
  return { away, ...controls };
}
