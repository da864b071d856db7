package jobstats.insight.script;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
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
      Pattern.compile("(?<![^,])((?:gres[:/])?gpu)(?::([^,]*+))?(?![^,])");
  private static final Pattern COUNTED = Pattern.compile("(?:([^:,]++):)?(\\d{1,6})");
  private static final Pattern TYPE = Pattern.compile("(?!\\d++$)[^:,]*+");

  /** Empty if it names no GPU, or several types. */
  static Optional<GpuAsk> of(Option option, String value) {
    if (option != Option.GRES) {
      return counted("", value, "");
    }
    List<MatchResult> found = GRES.matcher(value).results().limit(2).toList();
    if (found.size() != 1) {
      return Optional.empty();
    }
    MatchResult gres = found.getFirst();
    String before = value.substring(0, gres.end(1)) + ":";
    String rest = Objects.requireNonNullElse(gres.group(2), "");
    String after = value.substring(gres.end());
    return TYPE.matcher(rest).matches()
        ? Optional.of(new GpuAsk(before, rest, 1, after))
        : counted(before, rest, after);
  }

  /** The value that asks for these in their place. */
  public String with(String otherType, int otherCount) {
    return before + (otherType.isEmpty() ? "" : otherType + ":") + otherCount + after;
  }

  private static Optional<GpuAsk> counted(String before, String text, String after) {
    Matcher ask = COUNTED.matcher(text);
    return ask.matches()
        ? Optional.of(
            new GpuAsk(
                before,
                Objects.requireNonNullElse(ask.group(1), ""),
                Integer.parseInt(ask.group(2)),
                after))
        : Optional.empty();
  }
}
