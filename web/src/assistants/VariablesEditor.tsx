import { Plus, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Variable } from "../api/client";
import { Field, Lines, Select, Text } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { VariableInput } from "./VariableInput";

export function VariablesEditor({ value: variables, set }: { value: Variable[]; set(value: Variable[]): void }) {
  const { t } = useTranslation();
  const blank: Variable = {
    name: `variable${variables.length + 1}`,
    type: "text",
    label: "",
    options: [],
    default: null,
  };
  return (
    <>
      {variables.map((variable, at) => {
        const change = (changes: Partial<Variable>) => set(variables.with(at, { ...variable, ...changes }));
        const selects = variable.type.endsWith("select");
        return (
          <div key={at} className="card pair">
            <Field label={t("variables.name")}>
              <Text code value={variable.name} set={(name) => change({ name })} />
            </Field>
            <Field label={t("variables.type")}>
              <Select
                options={t("variables.types", { returnObjects: true })}
                value={variable.type}
                set={(type) => change({ type, default: null })}
              />
            </Field>
            <IconButton icon={Trash2} label={t("variables.remove")} onClick={() => set(variables.toSpliced(at, 1))} />
            <Field label={t("variables.label")}>
              <Text value={variable.label} set={(label) => change({ label })} />
            </Field>
            <VariableInput
              variable={variable}
              label={t("variables.default")}
              value={variable.default}
              set={(value) => change({ default: value })}
            />
            {selects && (
              <Field label={t("variables.options")} help={t("onePerLine")}>
                <Lines
                  value={variable.options}
                  set={(options) => change({ options, default: kept(variable, options) })}
                />
              </Field>
            )}
          </div>
        );
      })}
      <button type="button" className="chip" onClick={() => set([...variables, blank])}>
        <Plus aria-hidden /> {t("variables.add")}
      </button>
    </>
  );
}

/** As much of the default as is still among the options. */
function kept({ default: value }: Variable, options: string[]) {
  if (Array.isArray(value)) return value.filter((one) => options.includes(one));
  return options.find((option) => option === value) ?? null;
}
