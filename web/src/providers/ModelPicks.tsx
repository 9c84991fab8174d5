import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Connection, ModelInfo } from "../api/client";
import { Field, Group, NumberBox, Text } from "../ui/fields";
import { matches } from "../ui/format";
import { IconButton } from "../ui/IconButton";

const SHOWN = 30;
type Picks = Connection["models"];

/** Which of a provider's models go in the menus, and what the user knows of them that the provider does not say. */
export function ModelPicks({
  listed,
  value: picks,
  set,
}: {
  listed: ModelInfo[];
  value: Picks;
  set(picks: Picks): void;
}) {
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  const add = (name: string) => set([...picks, { name, window: null, input_price: null, output_price: null }]);
  const isNew = (name: string) => !picks.some((pick) => pick.name === name);
  const offered = listed.filter(({ title }) => isNew(title) && matches(query, title)).slice(0, SHOWN);
  const typed = query.trim();
  return (
    <Group title={t("providers.models")} help={t("providers.modelsHelp")}>
      {picks.map((pick, at) => (
        <div key={pick.name} className="card pick">
          <strong>{pick.name}</strong>
          <IconButton
            icon={Trash2}
            label={t("library.remove", { title: pick.name })}
            onClick={() => set(picks.toSpliced(at, 1))}
          />
          {(["window", "input_price", "output_price"] as const).map((fact) => (
            <Field key={fact} label={t(`providers.${fact}`)}>
              <NumberBox
                placeholder={listed.find(({ title }) => title === pick.name)?.[fact]?.toString()}
                value={pick[fact]}
                set={(next) => set(picks.with(at, { ...pick, [fact]: next }))}
              />
            </Field>
          ))}
        </div>
      ))}
      <Field label={t("providers.findModel")}>
        <Text code value={query} set={setQuery} />
      </Field>
      <ul className="rows">
        {offered.map((model) => (
          <Offer key={model.name} name={model.title} model={model} onAdd={add} />
        ))}
        {typed && isNew(typed) && !offered.some(({ title }) => title === typed) && <Offer name={typed} onAdd={add} />}
      </ul>
    </Group>
  );
}

function Offer({ name, model, onAdd }: { name: string; model?: ModelInfo; onAdd(name: string): void }) {
  const { t } = useTranslation();
  const abilities = (["images", "tools", "thinks"] as const).filter((ability) => model?.[ability]);
  const facts = [
    model?.window && t("providers.tokens", { value: model.window }),
    ...abilities.map((one) => t(`providers.can.${one}`)),
  ];
  return (
    <li className="row">
      <div>
        {name} <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <IconButton icon={Plus} label={t("providers.pick", { name })} onClick={() => onAdd(name)} />
    </li>
  );
}
