@param String[] pieces
<!DOCTYPE html>
<html lang="en"><body>
<%-- Every second piece is the bar of a meter. --%>
<pre style="font: 13px/1.35 Menlo, Consolas, monospace">@for(int i = 0; i < pieces.length; i++)@if(i % 2 == 0)${pieces[i]}@else<span style="color: #2a78c2; background: #2a78c2">${pieces[i]}</span>@endif@endfor</pre>
</body></html>
