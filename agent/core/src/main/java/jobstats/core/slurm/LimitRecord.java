package jobstats.core.slurm;

import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limits of a QOS or an association, as {@code scontrol show assoc_mgr} prints them. */
public record LimitRecord(String line) {
  private static final Pattern AMOUNT =
      Pattern.compile("(?:^|,)(?:([^=,]+)=)?(\\d{1,18})(?:\\((\\d{1,18})[.\\d]*\\))?(?=,|$)");

  /**
   * A limit that is set.
   *
   * @param resource a TRES, or empty for a limit on jobs or time
   * @param used empty for a limit on each job alone
   */
  public record Amount(String resource, long value, OptionalLong used) {}

  /** A field without the id that may follow it in brackets. */
  public String get(String key) {
    return Scontrol.fields(line).getOrDefault(key, "").replaceFirst("\\(\\d+\\)$", "");
  }

  /** The part of a QOS that is about one user. */
  public LimitRecord ofUser(long uid) {
    return part("User Limits", "(?:\\S*\\()?" + uid + "\\)?");
  }

  public LimitRecord ofAccount(String account) {
    return part("Account Limits", Pattern.quote(account));
  }

  /**
   * Reads such as {@code GrpJobs=4(1)} and {@code GrpTRES=cpu=8(2),mem=N(100)}, where N is unset.
   */
  public List<Amount> amounts(String key) {
    return AMOUNT
        .matcher(Scontrol.fields(line).getOrDefault(key, ""))
        .results()
        .map(
            one ->
                new Amount(
                    Objects.requireNonNullElse(one.group(1), ""),
                    Long.parseLong(one.group(2)),
                    one.group(3) == null
                        ? OptionalLong.empty()
                        : OptionalLong.of(Long.parseLong(one.group(3)))))
        .toList();
  }

  private LimitRecord part(String section, String holder) {
    Matcher part = Pattern.compile(" " + holder + "=\\{([^}]*)}").matcher(line);
    int from = line.indexOf(section);
    return new LimitRecord(from >= 0 && part.find(from) ? part.group(1) : "");
  }
}
