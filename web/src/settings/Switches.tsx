import { useTranslation } from "react-i18next";
import type en from "../locales/en.json";
import { Field, Toggle } from "../ui/fields";
import { useSetting } from "./changing";

export function Switches({ names }: { names: (keyof typeof en.switches)[] }) {
  const { t } = useTranslation();
  const setting = useSetting();
  return names.map((name) => {
    const [label = "", help] = t(`switches.${name}`, { returnObjects: true });
    return (
      <Field key={name} label={label} help={help}>
        <Toggle {...setting(name)} />
      </Field>
    );
  });
}
