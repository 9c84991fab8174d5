import type { Variable, VariableValue } from "../api/client";
import { Field, MaybeSelect, NumberBox, Select, SettlingText, Text, Toggle } from "../ui/fields";

type Props = {
  variable: Variable;
  label: string;
  value: VariableValue | null;
  set(value: VariableValue | null): void;
  /** The value goes to the server, so not with every key. */
  remote?: boolean;
};

export function VariableInput({ variable: { type, options, default: usual }, label, value, set, remote }: Props) {
  if (type === "multi_select") {
    const chosen = Array.isArray(value) ? value : [];
    return (
      <fieldset className="field choices">
        <legend>{label}</legend>
        {options.map((option) => (
          <button
            key={option}
            type="button"
            className="chip"
            aria-pressed={chosen.includes(option)}
            onClick={() => set(options.filter((one) => chosen.includes(one) !== (one === option)))}
          >
            {option}
          </button>
        ))}
      </fieldset>
    );
  }
  const TextBox = remote ? SettlingText : Text;
  const pairs = options.map((option): [string, string] => [option, option]);
  const text = typeof value === "string" ? value : "";
  return (
    <Field label={label}>
      {type === "text" && <TextBox value={text} set={set} />}
      {type === "number" && <NumberBox onLeaving={remote} value={typeof value === "number" ? value : null} set={set} />}
      {type === "toggle" && <Toggle value={value === true} set={set} />}
      {type === "select" &&
        (remote && usual ? (
          <Select options={Object.fromEntries(pairs)} value={text} set={set} />
        ) : (
          <MaybeSelect none="" options={pairs} value={text || null} set={set} />
        ))}
    </Field>
  );
}
