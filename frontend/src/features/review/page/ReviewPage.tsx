import type { TabViewProps } from "../../../workspace/tabKinds";
import { parseResource } from "../reviewTab";
import { ChangesPage } from "./ChangesPage";
import { ProposalPage } from "./ProposalPage";
import "./reviewPage.css";

export function ReviewPage({ resource }: TabViewProps) {
  const address = parseResource(resource);
  const Page = address.askId ? ProposalPage : ChangesPage;
  return (
    <div className="review-page">
      <Page key={resource} address={address} />
    </div>
  );
}
