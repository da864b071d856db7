@NullMarked
package insight.notes;

import org.jspecify.annotations.NullMarked;
