@import jobstats.core.fault.Printable
@param String text
!{var pieces = Printable.lines(text).split("\u0060", -1);}@for(int i = 0; i < pieces.length; i++)@if(i % 2 == 1)<code>${pieces[i]}</code>@else${pieces[i]}@endif@endfor
