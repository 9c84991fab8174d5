import { Compass } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { Nothing, Screen } from "../ui/Screen";

export function NotFound({ why }: { why?: string }) {
  const { t } = useTranslation();
  return (
    <Screen title={t("notFound.title")}>
      <Nothing icon={Compass}>
        <p>{why ?? t("notFound.text")}</p>
        <div className="row">
          <Link href="/bin" className="secondary">
            {t("notFound.bin")}
          </Link>
          <Link href="/new" className="primary">
            {t("notFound.start")}
          </Link>
        </div>
      </Nothing>
    </Screen>
  );
}
