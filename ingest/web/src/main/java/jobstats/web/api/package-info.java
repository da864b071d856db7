@NullMarked
package jobstats.web.api;

import org.jspecify.annotations.NullMarked;
