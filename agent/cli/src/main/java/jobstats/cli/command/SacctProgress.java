package jobstats.cli.command;

import java.time.InstantSource;
import java.util.Optional;
import jobstats.core.posix.Terminal;
import jobstats.core.text.ProgressBar;

/** Shows how much of a long read from sacct is done, if standard error is a terminal. */
public final class SacctProgress implements AutoCloseable {
  private final Optional<ProgressBar> bar;

  public SacctProgress(InstantSource clock) {
    bar = Optional.of(new ProgressBar(System.err, clock)).filter(_ -> Terminal.isErrorOutput());
  }

  /** {@code share} is from 0 to 1. */
  public void show(double share) {
    bar.ifPresent(shown -> shown.show(share, "reading sacct"));
  }

  @Override
  public void close() {
    bar.ifPresent(ProgressBar::erase);
  }
}
