import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";
import { formatError } from "./toast";

/** Confines a rendering error to `children`. `name` identifies them in the message. */
export class ErrorBoundary extends Component<{ name: string; children: ReactNode }, { errorMessage: string | null }> {
  state = { errorMessage: null };

  static getDerivedStateFromError(error: unknown) {
    return { errorMessage: formatError(error) };
  }

  render() {
    if (this.state.errorMessage === null) return this.props.children;
    return (
      <EmptyState
        icon={TriangleAlert}
        title={`${this.props.name} could not be drawn`}
        actions={<Button onClick={() => this.setState({ errorMessage: null })}>Try again</Button>}
      >
        {this.state.errorMessage}
      </EmptyState>
    );
  }
}
