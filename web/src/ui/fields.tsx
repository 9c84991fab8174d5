/** Form controls. Each takes its label from the Field around it. */
import { createContext, type ReactNode, useContext, useEffect, useEffectEvent, useId, useState } from "react";

const FieldId = createContext<string | undefined>(undefined);
export const useFieldId = () => useContext(FieldId);

type Value<T> = { value: T; set(value: T): void };

export function Field({ label, help, children }: { label: string; help?: string; children: ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{label}</label>
        {help && <small>{help}</small>}
      </div>
      <FieldId value={id}>{children}</FieldId>
    </div>
  );
}

export function Group({ title, help, children }: { title: string; help?: string; children: ReactNode }) {
  return (
    <section className="group">
      <h2>{title}</h2>
      {help && <p className="muted">{help}</p>}
      {children}
    </section>
  );
}

export function Select<Key extends string>({ options, value, set }: Value<Key> & { options: Record<Key, string> }) {
  return (
    <select id={useFieldId()} value={value} onChange={({ target }) => set(target.value as Key)}>
      {Object.entries<string>(options).map(([key, label]) => (
        <option key={key} value={key}>
          {label}
        </option>
      ))}
    </select>
  );
}

type MaybeProps = Value<string | null> & { none: string; options: [value: string, label: string][] };

/** A choice that can be left open. A value that is no longer on offer is still shown. */
export function MaybeSelect({ none, options, value, set }: MaybeProps) {
  const all = { "": none, ...(value && { [value]: value }), ...Object.fromEntries(options) };
  return <Select<string> options={all} value={value ?? ""} set={(next) => set(next || null)} />;
}

export function Toggle({ value, set }: Value<boolean>) {
  return <input id={useFieldId()} type="checkbox" checked={value} onChange={({ target }) => set(target.checked)} />;
}

export function Slider({
  unit,
  range: [min, max, step],
  value,
  set,
}: Value<number> & { unit: string; range: number[] }) {
  const id = useFieldId();
  return (
    <span className="slider">
      <input type="range" {...{ id, min, max, step, value }} onChange={({ target }) => set(target.valueAsNumber)} />
      <span>
        {value}
        {unit}
      </span>
    </span>
  );
}

type TextProps = Value<string> & {
  rows?: number;
  code?: boolean;
  secret?: boolean;
  placeholder?: string;
  onBlur?(): void;
};

export function Text({ rows, code, secret, set, ...rest }: TextProps) {
  const Box = rows ? "textarea" : "input";
  return (
    <Box
      id={useFieldId()}
      dir="auto"
      className={code ? "code" : undefined}
      spellCheck={!code && !secret}
      {...(secret && { type: "password", autoComplete: "off" })}
      onChange={({ target }: { target: { value: string } }) => set(target.value)}
      {...{ rows, ...rest }}
    />
  );
}

/** Text that is handed on when typing rests, and not at each key. */
export function SettlingText({ value, set, restMs = 500, ...rest }: TextProps & { restMs?: number }) {
  const [typed, setTyped] = useState<string | null>(null);
  const [sent, setSent] = useState<string | null>(null);
  const send = () => {
    if (typed !== null && typed !== sent) set(typed);
    setSent(typed);
  };
  const sendLatest = useEffectEvent(send);
  useEffect(() => {
    const timer = typed === null ? undefined : setTimeout(sendLatest, restMs);
    return () => clearTimeout(timer);
  }, [typed, restMs]);
  useEffect(() => () => sendLatest(), []);
  // What was refused stays in the box.
  if (typed !== null && sent === typed && value === typed) setTyped(null);
  return <Text value={typed ?? value} set={setTyped} onBlur={send} {...rest} />;
}

type NumberProps = Value<number | null> & { range?: number[]; placeholder?: string; onLeaving?: boolean };

export function NumberBox({ value, set, range: [min, max, step] = [], placeholder, onLeaving }: NumberProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const handOn = (text: string) => set(text === "" ? null : Number(text));
  return (
    <input
      id={useFieldId()}
      type="number"
      step={step ?? "any"}
      value={typed ?? value ?? ""}
      onChange={({ target }) => {
        setTyped(target.value);
        if (!onLeaving) handOn(target.value);
      }}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      onBlur={() => {
        if (onLeaving && typed !== null) handOn(typed);
        setTyped(null);
      }}
      {...{ min, max, placeholder }}
    />
  );
}

/** A list of strings, one a line. */
export function Lines({ value, set }: Value<string[]>) {
  const [typed, setTyped] = useState<string | null>(null);
  const change = (text: string) => {
    setTyped(text);
    set([...new Set(text.split("\n").filter(Boolean))]);
  };
  return <Text rows={2} value={typed ?? value.join("\n")} set={change} onBlur={() => setTyped(null)} />;
}
