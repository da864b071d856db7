package jobstats.cli.setup;

import java.util.Optional;

/**
 * One thing that a site lacks.
 *
 * @param text the lines that it adds, or that are to be pasted
 * @param action empty if it cannot be done from here
 */
record SetupStep(String title, String text, Optional<Runnable> action) {
  static SetupStep of(String title, String text, boolean possible, Runnable action) {
    return new SetupStep(title, text, Optional.of(action).filter(_ -> possible));
  }

  static SetupStep byHand(String title, String text) {
    return new SetupStep(title, text, Optional.empty());
  }
}
