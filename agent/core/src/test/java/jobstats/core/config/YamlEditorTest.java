package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "z: 1\n...\n",
        "~",
        "z: >\n  no line end",
        "a: &first\n  c: 2\njobs: !!seq\n- old\n",
        "a:\n  b: >\n    old\nz: 1\njobs: &all\n  - old\n",
        "z: &s {c: 2}\ny: &l [old]\na: *s\njobs: *l\n"
      })
  void refusesAnEditThatWouldChangeMore(String text) {
    YamlEditor editor = new YamlEditor(text);
    assertThatThrownBy(() -> editor.set("a.b", "new")).hasMessageEndingWith("by hand: a.b: new");
    assertThatThrownBy(() -> editor.prepend("jobs", "new")).hasMessageEndingWith("jobs: [new]");
  }

  @Test
  void refusesATagThatIsNone() {
    assertThatThrownBy(() -> new YamlEditor("!%20").set("a", "b"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("not valid YAML");
  }

  @Test
  void leavesAliasesElsewhereAlone() {
    String jobs = "jobs:\n- &first {name: a}\n- {<<: *first, x: 1}\n";
    assertThat(new YamlEditor(jobs).prepend("jobs", "new").text())
        .isEqualTo(jobs.replace("jobs:\n", "jobs:\n- new\n"));
  }

  @Test
  void findsAKeyWithAHyphen() {
    assertThat(new YamlEditor("names: {my-lab: a}").set("names.my-lab", "b").text())
        .isEqualTo("names: {my-lab: b}");
  }

  @Test
  void replacesASectionThatHoldsItself() {
    assertThat(new YamlEditor("jobs: &j\n  b: *j\n").prepend("jobs", "new").text())
        .startsWith("jobs: [new]");
  }

  @Test
  void commentsAndLayoutSayNothing() {
    YamlEditor plain = new YamlEditor("a: {b: 1}");
    assertThat(plain.saysTheSameAs(new YamlEditor("# Why.\na:\n  b: '1'\n"))).isTrue();
    assertThat(plain.saysTheSameAs(new YamlEditor("a: {b: 2}"))).isFalse();
  }
}
