package jobstats.web.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jobstats.web.fault.Refusal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CursorTest {
  @Property(seed = "8")
  void everyKeySurvivesItsText(@ForAll long key, @ForAll int time) {
    Cursor cursor = new Cursor(Integer.toUnsignedLong(time), 7, key);
    assertThat(Cursor.parse(cursor.text())).isEqualTo(cursor);
  }

  @Property(seed = "8")
  void anythingElseIsTheCallersFault(@ForAll String text) {
    assertThatThrownBy(() -> Cursor.parse(text + "'")).isInstanceOf(Refusal.class);
  }
}
