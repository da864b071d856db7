package jobstats.insight.script;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of an option that asks for GPUs, such as {@code a100:2} or {@code gpu:2,tmp:10G}.
 *
 * @param before what stands before the type and the count, such as {@code gpu:}
 * @param type empty for any
 */
public record GpuAsk(String before, String type, int count, String after) {
  private static final Pattern GRES =
      Pattern.compile(
          "((?:.*,)?(?:gres[:/])?gpu)(?::([^:,]*[^\\d:,][^:,]*|[^:,]+(?=:)))?(?::(\\d{1,6}))?(,.*)?");
  private static final Pattern PLAIN = Pattern.compile("(?:([^:,]+):)?(\\d{1,6})");

  /** Empty if it names no GPU, or several types. */
  static Optional<GpuAsk> of(Option option, String value) {
    if (option != Option.GRES) {
      Matcher plain = PLAIN.matcher(value);
      return plain.matches()
          ? Optional.of(new GpuAsk("", text(plain, 1), Integer.parseInt(plain.group(2)), ""))
          : Optional.empty();
    }
    Matcher gres = GRES.matcher(value);
    return gres.matches() && !gres.group(1).matches(".*\\bgpu[:,].*")
        ? Optional.of(
            new GpuAsk(
                gres.group(1) + ":",
                text(gres, 2),
                gres.group(3) == null ? 1 : Integer.parseInt(gres.group(3)),
                text(gres, 4)))
        : Optional.empty();
  }

  /** The value that asks for these in their place. */
  public String with(String otherType, int otherCount) {
    return before + (otherType.isEmpty() ? "" : otherType + ":") + otherCount + after;
  }

  private static String text(Matcher matcher, int group) {
    return Objects.requireNonNullElse(matcher.group(group), "");
  }
}
