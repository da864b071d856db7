package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlEditorTest {
  private static final List<String> FORMS =
      List.of(
          "",
          "# 😀 only a comment",
          "a:\nz: 1\n",
          "{z: 1}",
          "a: {}\nz: 1\n",
          "a: {b: 0, c: 2}  # flow\nz: 1\n",
          "# 😀\na:\n    c: 2   # two\nz: 1\n",
          "A:\n  B:\n    - x\n    - y\n  # after\n  c: 2\nz: 1");

  @Property(seed = "4", tries = 100)
  void setsKeysAndKeepsTheRest(@ForAll long seed) {
    Random random = new Random(seed);
    String text = FORMS.get(random.nextInt(FORMS.size()));
    List<String> keys = new ArrayList<>(List.of("a.b", "a.d.e", "f.g", "f.h"));
    Collections.shuffle(keys, random);
    YamlEditor editor = new YamlEditor(text);
    for (String key : keys) {
      editor = editor.set(key, "[" + key + "]");
    }
    Setting root = YamlFile.parse(editor.text(), "it");

    for (String key : keys) {
      assertThat(
              Stream.of(key.split("\\.", -1)).reduce(root, Setting::get, (_, last) -> last).texts())
          .containsExactly(key);
    }
    assertThat(root.get("z").isSet()).isEqualTo(text.contains("z"));
    assertThat(root.get("a").get("c").isSet()).isEqualTo(text.contains("c: 2"));
    assertThat(editor.text().chars().filter(c -> c == '#').count())
        .isEqualTo(text.chars().filter(c -> c == '#').count());
  }

  @ParameterizedTest
  @CsvSource({
    "'jobs:\n  # mine\n  - name: old\n    x: 1\n', 2",
    "'jobs:\n- old', 2",
    "'jobs: [old]', 2",
    "'jobs: []', 1",
    "'other: 1', 1"
  })
  void putsAnItemFirst(String text, int size) {
    List<Setting> jobs =
        YamlFile.parse(new YamlEditor(text).prepend("jobs", "{name: new}").text(), "it")
            .get("jobs")
            .items();

    assertThat(jobs).hasSize(size);
    assertThat(jobs.getFirst().get("name").text()).isEqualTo("new");
  }
}
