# The first process of a pod. It reaps orphans, and ends the pod when the program that clawlab runs
# in it has ended, or has never begun.
use strict;
use warnings;

my ($patience_seconds) = @ARGV;
$0 = 'init';
$SIG{CHLD} = 'IGNORE';

# confine.pl announces itself. A first process gets only the signals that it handles, so once the
# handler is gone nothing in the pod can end this one.
my $announced;
$SIG{USR1} = sub { $announced = 1 };
sleep 1 until $announced || time - $^T > $patience_seconds;
$SIG{USR1} = 'IGNORE';

# The parent of a program that the API started is outside the pod, and so has the id 0.
sub started_from_outside {
    my ($pid) = @_;
    open my $status, '<', "/proc/$pid/status" or return 0;
    return grep { /^PPid:\s*0$/ } <$status>;
}

opendir my $proc, '/proc' or die "/proc: $!\n";
my @programs = grep { /^\d+$/ && $_ != 1 && started_from_outside($_) } readdir $proc;
sleep 1 while $announced && kill 0, @programs;
