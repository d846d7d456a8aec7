import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { CheckList, ErrorMessage, StatusMessage } from "./parts";
import { useRequest } from "./useRequest";

export function DoctorDialog() {
  const { value: checkup, errorMessage, refetch } = useRequest(api.RunChecks);
  const isLoading = !checkup && !errorMessage;
  return (
    <Dialog title="Check the set-up" onClose={closeModal} wide>
      {isLoading && (
        <StatusMessage>Checking, and sending the chat model one tiny request. This can take 30 seconds.</StatusMessage>
      )}
      {checkup && <CheckList checks={checkup.checks} />}
      <ErrorMessage>{errorMessage}</ErrorMessage>
      <div className="dialog-actions">
        <Button data-autofocus aria-disabled={isLoading} onClick={() => isLoading || refetch()}>
          Check again
        </Button>
      </div>
    </Dialog>
  );
}
