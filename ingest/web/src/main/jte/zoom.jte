@import java.util.List
@param String title
@param List<String> keys
@param List<String> nodes = java.util.List.of()
<div class="heading">
  <h2>${title}</h2>
  <span class="none wide">Drag across a plot to zoom.</span>
  <span class="actions" role="group" aria-label="Zoom">
    @if(nodes.size() > 1)
      <select aria-label="Node">
        <option value="">All nodes</option>
        @for(String node : nodes)<option>${node}</option>@endfor
      </select>
    @endif
    <button class="quiet" data-zoom="earlier" aria-label="Earlier">←</button>
    <button class="quiet" data-zoom="in" aria-label="Zoom in">+</button>
    <button class="quiet" data-zoom="out" aria-label="Zoom out">−</button>
    <button class="quiet" data-zoom="later" aria-label="Later">→</button>
    <button class="quiet" data-zoom="reset">Reset</button>
  </span>
</div>
<p class="card note WARNING" role="status" data-message hidden><span></span> <button class="quiet" data-retry>Try again</button></p>
<noscript><p class="card note INFO">The plots need JavaScript.</p></noscript>
<p id="plot-keys" class="card plot-keys">
  <kbd>←</kbd> <kbd>→</kbd> read the points, faster with <kbd>Shift</kbd>.
  <kbd>+</kbd> <kbd>−</kbd> zoom, <kbd>Page Up</kbd> <kbd>Page Down</kbd> move, and <kbd>0</kbd> shows the whole run.
  <kbd>1</kbd> to <kbd>9</kbd> hide or show a line.
</p>
<div class="plots">
  @for(String key : keys)
    <figure class="card" data-plot="${key}" tabindex="0" aria-describedby="plot-keys" hidden></figure>
  @endfor
</div>
<p class="none" data-absent hidden></p>
<p role="status" data-reading></p>
