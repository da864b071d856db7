package jobstats.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
  @Test
  void sortsAndIndentsAsPythonDoes() {
    Json json =
        JsonReader.read(
            "{\"nodes\":{\"g1\":{\"used_memory\":5,\"total_time\":120.0,\"gpu_utilization\":{\"2\":7.5,\"10\":0},\"gpu_used_memory\":{}}},\"total_time\":70,\"gpus\":2}",
            "it");
    assertThat(JsonWriter.sorted(json))
        .isEqualTo(
            """
            {
                "gpus": 2,
                "nodes": {
                    "g1": {
                        "gpu_used_memory": {},
                        "gpu_utilization": {
                            "10": 0,
                            "2": 7.5
                        },
                        "total_time": 120.0,
                        "used_memory": 5
                    }
                },
                "total_time": 70
            }\
            """);
  }

  @Test
  void keepsTheOrderUnlessItSorts() {
    assertThat(JsonWriter.indented(JsonReader.read("{\"b\":[true,null],\"a\":[]}", "it")))
        .isEqualTo("{\n    \"b\": [\n        true,\n        null\n    ],\n    \"a\": []\n}");
  }

  @Property(seed = "4")
  void writesAnyTextAsPrintableAscii(@ForAll String text) {
    String written = JsonWriter.compact(Json.of(text));
    assertThat(written).matches("[ -~]*");
    assertThat(JsonReader.read(written, "it")).isEqualTo(Json.of(text));
  }

  @Test
  void escapesTheControlCharactersOfATerminal() {
    assertThat(JsonWriter.compact(Json.of("é\033\177\n")))
        .isEqualTo("\"\\u00e9\\u001b\\u007f\\n\"");
  }

  @Property(seed = "5")
  void neverWritesAnExponent(@ForAll double number) {
    assertThat(JsonWriter.compact(Json.of(number, 1))).matches("-?\\d+(\\.[1-9])?");
  }
}
