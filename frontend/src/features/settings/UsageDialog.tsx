import { type Amount, api } from "../../bridge";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { ErrorMessage, StatusMessage } from "./parts";
import { useRequest } from "./useRequest";

const countColumns = [
  ["turns", "Turns"],
  ["input_tokens", "Input"],
  ["output_tokens", "Output"],
  ["cache_read_tokens", "Cache read"],
  ["cache_write_tokens", "Cache write"],
] as const;

const formatDollars = (cost: number) => (cost > 0 && cost < 0.005 ? "<$0.01" : `$${cost.toFixed(2)}`);

export function UsageDialog() {
  const { value: usageReport, errorMessage } = useRequest(api.GetUsage);
  const days = usageReport?.days ?? [];
  return (
    <Dialog title="Usage in this vault" onClose={closeModal} wide>
      <p className="muted">Costs are nominal: what these tokens would cost at list prices. They are not a bill.</p>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {usageReport && days.length === 0 && (
        <StatusMessage>Nothing yet. Each turn of the agent or the chat is counted here.</StatusMessage>
      )}
      {usageReport && days.length > 0 && (
        <table className="usage">
          <thead>
            <tr>
              {["Day", "Model", ...countColumns.map(([, title]) => title), "Cost"].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            <UsageRow day="Total" model="" amount={usageReport.total} />
            {days.map((row) => (
              <UsageRow key={row.day + row.model} day={row.day} model={row.model} amount={row} />
            ))}
          </tbody>
        </table>
      )}
      {usageReport?.total.unpriced_turns && (
        <StatusMessage>A dash is a model of unknown price, left out of the total.</StatusMessage>
      )}
    </Dialog>
  );
}

function UsageRow({ day, model, amount }: { day: string; model: string; amount: Amount }) {
  return (
    <tr>
      <th scope="row">{day}</th>
      <td>{model}</td>
      {countColumns.map(([name]) => (
        <td key={name}>{amount[name].toLocaleString()}</td>
      ))}
      <td>{amount.cost_usd === undefined ? "–" : formatDollars(amount.cost_usd)}</td>
    </tr>
  );
}
