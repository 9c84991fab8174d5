import { type ComponentProps, useLayoutEffect, useRef } from "react";
import { useSettings } from "../api/queries";
import { isComposing, keysOf } from "../shell/shortcuts";

type Props = ComponentProps<"textarea"> & {
  value: string;
  onText(text: string): void;
  onSend(): void;
  onEscape?(): void;
};

/** A box that grows with its text, and knows the send key. */
export function MessageBox({ value, onText, onSend, onEscape, ...rest }: Props) {
  const sendKey = useSettings().send_key;
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!box.current || CSS.supports("field-sizing", "content")) return;
    box.current.style.height = "";
    if (value) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [value]);
  return (
    <textarea
      ref={box}
      rows={1}
      dir="auto"
      value={value}
      onChange={({ target }) => onText(target.value)}
      onKeyDown={({ nativeEvent: event }) => {
        if (isComposing(event)) return;
        if (event.key === "Escape") onEscape?.();
        if (keysOf(event) !== sendKey) return;
        event.preventDefault();
        onSend();
      }}
      {...rest}
    />
  );
}
