import { useMutation } from "@tanstack/react-query";
import { Plus, Radar } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { api, dataOf } from "../api/client";
import { Group } from "../ui/fields";
import { attempt } from "../ui/toasts";
import { useProviders } from "./providers";

export function ProvidersSettings() {
  const { t } = useTranslation();
  const { presets = [], connected = [] } = useProviders() ?? {};
  const finding = useMutation({ mutationFn: () => attempt(dataOf(api.POST("/api/providers/find"))) });
  const found = finding.data?.filter(
    ({ address }) => !connected.some(({ connection }) => connection.address === address),
  );
  return (
    <>
      <Group title={t("providers.yours")} help={t("providers.lead")}>
        <ul className="rows">
          {connected.map(({ connection: { id, name, address, api }, local, key }) => (
            <li key={id}>
              <Link href={`/providers/${id}`}>
                <strong>{name}</strong>
                <small>
                  {api === "mix"
                    ? t("providers.apis.mix")
                    : [address, t(local ? "privacy.local" : "providers.remote"), t(`providers.keys.${key}`)].join(
                        " · ",
                      )}
                </small>
              </Link>
            </li>
          ))}
          {found?.map((connection) => (
            <li key={connection.id} className="row">
              <div>
                <strong>{connection.name}</strong>
                <small>{t("providers.running", { address: connection.address })}</small>
              </div>
              <Link href={`/providers/new/${connection.preset}`} className="chip">
                {t("providers.connect")}
              </Link>
            </li>
          ))}
        </ul>
        <div className="row">
          <button type="button" className="chip" disabled={finding.isPending} onClick={() => finding.mutate()}>
            <Radar aria-hidden /> {t("providers.find")}
          </button>
          <small role="status">{found?.length === 0 && t("providers.noneFound")}</small>
        </div>
      </Group>
      <Group title={t("providers.add")}>
        <div className="row">
          {presets.map(({ id, name }) => (
            <Link key={id} href={`/providers/new/${id}`} className="chip">
              <Plus aria-hidden /> {name}
            </Link>
          ))}
        </div>
      </Group>
    </>
  );
}
