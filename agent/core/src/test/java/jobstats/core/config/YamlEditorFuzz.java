package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** An edit of a site's YAML file is refused, or changes that one value and no other. */
public final class YamlEditorFuzz {

  private YamlEditorFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    YamlEditor editor = new YamlEditor(TextFile.decode(input));
    Optional<String> set = edited(() -> editor.set("a.b", "new"));
    Optional<String> longer = edited(() -> editor.prepend("jobs", "new"));
    Setting before;
    try {
      before = YamlFile.parse(editor.text(), "it");
      before.get("a").entries();
    } catch (Failure _) {
      return;
    }
    set.map(text -> YamlFile.parse(text, "the edited text"))
        .ifPresent(
            after -> {
              assertThat(after.get("a").get("b").text()).isEqualTo("new");
              assertThat(others(after.get("a"), "b")).isEqualTo(others(before.get("a"), "b"));
              assertThat(others(after, "a")).isEqualTo(others(before, "a"));
            });
    longer
        .map(text -> YamlFile.parse(text, "the edited text"))
        .ifPresent(
            after -> {
              List<String> items =
                  after.get("jobs").items().stream().map(Setting::spelling).toList();
              assertThat(items).startsWith("new");
              if (before.get("jobs").isList()) {
                assertThat(items.subList(1, items.size()))
                    .hasToString(before.get("jobs").spelling());
              }
              assertThat(others(after, "jobs")).isEqualTo(others(before, "jobs"));
            });
  }

  private static Optional<String> edited(Supplier<YamlEditor> edit) {
    try {
      return Optional.of(edit.get().text());
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  private static List<String> others(Setting section, String key) {
    return section.entries().entrySet().stream()
        .filter(entry -> !Setting.plain(entry.getKey()).equals(key))
        .map(entry -> entry.getKey() + ": " + entry.getValue().spelling())
        .toList();
  }
}
