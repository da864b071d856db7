package jobstats.insight.digest;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.Setting;
import jobstats.core.fault.Spelling;

/** A mail's words, with names in braces for what is filled in. */
public record DigestText(String subject, String text) {
  private static final Pattern SLOT = Pattern.compile("\\{(\\w+)}");
  private static final List<String> NAMES =
      List.of(
          "user",
          "account",
          "cluster",
          "period",
          "core_hours",
          "gpu_hours",
          "wasted_core_hours",
          "wasted_gpu_hours",
          "details");

  static DigestText of(Setting section, String usualSubject, String usualText) {
    section.withKeys("subject", "text");
    String text = checked(section.get("text"), usualText);
    return new DigestText(
        checked(section.get("subject"), usualSubject),
        text.contains("{details}") ? text : text + "\n\n{details}");
  }

  /** In one go, so that braces in a job's name stay what they are. */
  static String filled(String words, Map<String, String> values) {
    return SLOT.matcher(words)
        .replaceAll(slot -> Matcher.quoteReplacement(values.getOrDefault(slot.group(1), "")));
  }

  private static String checked(Setting setting, String usual) {
    String words = setting.text(usual).strip();
    SLOT.matcher(words)
        .results()
        .map(slot -> slot.group(1))
        .filter(name -> !NAMES.contains(name))
        .forEach(
            name -> {
              throw setting.error(
                  "has {" + name + "}, which is not known. " + Spelling.hint(name, NAMES));
            });
    return words;
  }
}
