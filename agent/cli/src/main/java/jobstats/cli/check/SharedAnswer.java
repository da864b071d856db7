package jobstats.cli.check;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer that several checks need. It is asked for once, even if that fails. */
final class SharedAnswer<T> {
  private final Supplier<T> source;
  private final String otherwise;
  private @Nullable T value;
  private boolean asked;

  /** After a failure, later callers are {@link NotChecked} for the reason {@code otherwise}. */
  SharedAnswer(Supplier<T> source, String otherwise) {
    this.source = source;
    this.otherwise = otherwise;
  }

  T get() {
    if (!asked) {
      asked = true;
      value = source.get();
    }
    if (value == null) {
      throw new NotChecked(otherwise);
    }
    return value;
  }
}
