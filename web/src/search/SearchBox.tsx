import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useSearchParams } from "wouter";

export const useQueryText = () => useSearchParams()[0].get("q") ?? "";

export function useQueryChange() {
  const [, setParams] = useSearchParams();
  return (name: string, value: string) =>
    setParams((params) => ({ ...Object.fromEntries(params), [name]: value }), { replace: true });
}

/** What is typed goes into the address, so that Back returns to the same results. */
export function SearchBox({ label }: { label: string }) {
  const inAddress = useQueryText();
  const [text, setText] = useState(inAddress);
  useEffect(() => setText(inAddress), [inAddress]);
  const change = useQueryChange();
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => box.current?.focus(), []);
  return (
    <div className="searchbox">
      <Search aria-hidden />
      <input
        ref={box}
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          change("q", target.value);
        }}
      />
    </div>
  );
}
