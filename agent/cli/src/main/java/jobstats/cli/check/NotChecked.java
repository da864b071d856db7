package jobstats.cli.check;

/** A check lacks something that it needs, which is no fault of its own subject. */
final class NotChecked extends RuntimeException {
  NotChecked(String because) {
    super("not checked, as " + because);
  }
}
