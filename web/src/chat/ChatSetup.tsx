import { Brain, ChevronDown, Settings2, SlidersHorizontal } from "lucide-react";
import { memo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import type { Assistant, Chat } from "../api/client";
import { useAssistants, useModels } from "../api/queries";
import { Preview } from "../assistants/Preview";
import { VariableInput } from "../assistants/VariableInput";
import { modelLabel } from "../settings/ModelSelect";
import { Avatar } from "../ui/Avatar";
import { Dialog } from "../ui/Dialog";
import { Choice, Item, Menu, Rule } from "../ui/Menu";
import { changeChat } from "./actions";

type Props = { chat: Chat; assistant?: Assistant };

/** The row under the message box: who answers, on which model, and with what instructions. */
export const ChatSetup = memo(function ChatSetup({ chat, assistant }: Props) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const [previewing, setPreviewing] = useState(false);
  const assistants = useAssistants()?.filter((one) => [null, chat.workspace_id].includes(one.workspace_id));
  const available = useModels();
  const usual = assistant?.model ?? available?.default_model;
  const find = (name?: string) => available?.models.find((model) => model.name === name);
  const label = (name?: string) => {
    const model = find(name);
    return model ? modelLabel(model) : name;
  };
  const assistantName = assistant?.name ?? (chat.assistant_id ? t("chat.deletedAssistant") : "Sayso");
  const modelName = label(chat.model ?? usual);
  const level = (effort: Chat["effort"]) => (effort ? t(`efforts.${effort}`) : t("chat.think"));
  const thinking = chat.think ? level(chat.effort) : t("chat.noThinking");
  const chip = (text?: string) => (
    <>
      <span>{text}</span> <ChevronDown aria-hidden />
    </>
  );
  return (
    <div className="row setup-row">
      <Menu label={t("chat.assistantIs", { name: assistantName })} chip={chip(assistantName)}>
        <Choice chosen={!chat.assistant_id} onSelect={() => changeChat(chat.id, { assistant_id: null })}>
          <Avatar of={{ name: "Sayso" }} /> Sayso
        </Choice>
        {assistants?.map((one) => (
          <Choice
            key={one.id}
            chosen={one === assistant}
            onSelect={() => changeChat(chat.id, { assistant_id: one.id })}
          >
            <Avatar of={one} /> {one.name}
          </Choice>
        ))}
        <Rule />
        <Item icon={Settings2} onSelect={() => navigate(assistants?.length ? "/assistants" : "/gallery")}>
          {t(assistants?.length ? "chat.manageAssistants" : "assistants.browse")}
        </Item>
      </Menu>
      {modelName && (
        <Menu label={t("chat.modelIs", { name: modelName })} chip={chip(modelName)}>
          <Choice chosen={!chat.model} onSelect={() => changeChat(chat.id, { model: null })}>
            {t("chat.usualModel", { name: label(usual) })}
          </Choice>
          <Rule />
          {available?.models.map((model) => (
            <Choice
              key={model.name}
              chosen={model.name === chat.model}
              onSelect={() => changeChat(chat.id, { model: model.name })}
            >
              {modelLabel(model)}
            </Choice>
          ))}
        </Menu>
      )}
      {find(chat.model ?? usual)?.thinks !== false && (
        <Menu
          label={t("chat.thinkingIs", { level: thinking })}
          chip={
            <>
              <Brain aria-hidden /> <span className="wide">{thinking}</span>
            </>
          }
        >
          <Choice chosen={!chat.think} onSelect={() => changeChat(chat.id, { think: false })}>
            {t("chat.noThinking")}
          </Choice>
          {([null, "low", "medium", "high"] as const).map((effort) => (
            <Choice
              key={effort}
              chosen={chat.think && chat.effort === effort}
              onSelect={() => changeChat(chat.id, { think: true, effort })}
            >
              {level(effort)}
            </Choice>
          ))}
        </Menu>
      )}
      <button type="button" className="chip" onClick={() => setPreviewing(true)}>
        <SlidersHorizontal aria-hidden /> <span className="wide">{t("chat.prompt")}</span>
      </button>
      {previewing && (
        <Dialog title={t("chat.promptTitle")} onClose={() => setPreviewing(false)}>
          {assistant && <ChatVariables chat={chat} assistant={assistant} />}
          <Preview request={{ chat_id: chat.id }} dependsOn={chat} />
        </Dialog>
      )}
    </div>
  );
});

export function ChatVariables({ chat, assistant }: Required<Props>) {
  return assistant.variables.map((variable) => (
    <VariableInput
      key={variable.name}
      remote
      variable={variable}
      label={variable.label || variable.name}
      value={chat.variables[variable.name] ?? variable.default}
      set={(value) => changeChat(chat.id, { variables: { [variable.name]: value } })}
    />
  ));
}
