# Gives a program what a pod cannot: no network, and a limit on its processes. It needs no privilege.
#
# The arguments are the limit, then the program. Before the program runs, one line on standard
# output says `confined`, or why not. This is Perl because every Debian image has it, and Node
# cannot make system calls.
use strict;
use warnings;
use POSIX ();
use Socket qw(AF_INET SOCK_DGRAM);

my ( $processes, @program ) = @ARGV;
my ( undef, undef, $kernel, undef, $machine ) = POSIX::uname();

# From the kernel's asm/unistd.h and linux/audit.h.
my %calls = (
    x86_64 => {
        audit => 0xC000003E, clone => 56, socket => 41, prctl => 157, prlimit => 302, unshare => 272,
        add_key => 248, request_key => 249, keyctl => 250, bpf => 321, perf_event_open => 298, userfaultfd => 323,
    },
    aarch64 => {
        audit => 0xC00000B7, clone => 220, socket => 198, prctl => 167, prlimit => 261, unshare => 97,
        add_key => 217, request_key => 218, keyctl => 219, bpf => 280, perf_event_open => 241, userfaultfd => 282,
    },
);
my %call = ( %{ $calls{$machine} // {} }, io_uring_setup => 425, clone3 => 435 );

sub CLONE_NEWUSER ()   { 0x10000000 }
sub CLONE_NEWNET ()    { 0x40000000 }
sub SIOCSIFFLAGS ()    { 0x8914 }
sub IFF_UP ()          { 1 }
sub RLIMIT_NPROC ()    { 6 }
sub PR_SET_SECCOMP ()  { 22 }
sub PR_CAPBSET_DROP () { 24 }
sub AF_VSOCK ()        { 40 }

sub write_own {
    my ( $name, $text ) = @_;
    my $file;
    open $file, '>', "/proc/self/$name" and syswrite $file, $text or die "$name cannot be set: $!\n";
}

sub lines_of {
    my ($path) = @_;
    open my $file, '<', $path or die "$path cannot be read: $!\n";
    return <$file>;
}

sub leave_network {
    my ( $user, $group, $network ) = ( POSIX::getuid(), POSIX::getgid(), readlink '/proc/self/ns/net' );
    syscall( $call{unshare}, CLONE_NEWUSER | CLONE_NEWNET ) == 0 or die "a user namespace is not allowed: $!\n";
    write_own( setgroups => 'deny' );
    write_own( uid_map   => "$user $user 1" );
    write_own( gid_map   => "$group $group 1" );
    my ( $socket, $request ) = ( undef, pack 'a16 s x22', 'lo', IFF_UP );
    socket $socket, AF_INET, SOCK_DGRAM, 0 and ioctl $socket, SIOCSIFFLAGS, $request
      or die "the loopback interface cannot be brought up: $!\n";

    # The table has a heading, and no line for loopback.
    my @routes = lines_of('/proc/self/net/route');
    die "the pod's network is still there\n" if @routes > 1 || $network eq readlink '/proc/self/ns/net';
}

# Before Linux 5.14 the count is of all the user's processes on the node, other pods' too.
sub limit_processes {
    my ( $major, $minor ) = $kernel =~ /^(\d+)\.(\d+)/;
    return if $major * 1000 + $minor < 5014;
    my $limits = pack 'Q2', $processes, $processes;
    syscall( $call{prlimit}, 0, RLIMIT_NPROC, $limits, 0 ) == 0 or die "processes cannot be limited: $!\n";
}

# The runtime's own seccomp profile forbids the user namespace, so the pod has none. This filter
# takes its place for the calls that need no capability: above all, for making another namespace.
sub filter_calls {
    my $step   = sub { pack 'S C C L', @_ };
    my $load   = sub { $step->( 0x20, 0, 0, $_[0] ) };
    my $refuse = sub { $step->( 0x06, 0, 0, 0x00050000 | $_[0] ) };
    my $allow  = $step->( 0x06, 0, 0, 0x7FFF0000 );
    my ( $equals, $at_least, $has_bit ) = ( 0x15, 0x35, 0x45 );
    my $when = sub {
        my ( $test, $value, @steps ) = @_;
        return $step->( $test, 0, scalar @steps, $value ), @steps;
    };
    # Offsets in struct seccomp_data.
    my ( $number, $architecture, $first_argument ) = map { $load->($_) } 0, 4, 16;
    my ( $denied, $absent ) = map { $refuse->($_) } POSIX::EPERM, POSIX::ENOSYS;
    my @never = qw(unshare add_key request_key keyctl bpf perf_event_open userfaultfd io_uring_setup);
    my $filter = join '', $architecture, $step->( $equals, 1, 0, $call{audit} ), $absent, $number,
      # The x32 calls have numbers of their own, and clone3 keeps its flags where no filter can look.
      $when->( $at_least, 0x40000000, $absent ), $when->( $equals, $call{clone3}, $absent ),
      ( map { $when->( $equals, $call{$_}, $denied ) } @never ),
      $when->( $equals, $call{clone}, $first_argument, $when->( $has_bit, CLONE_NEWUSER, $denied ), $allow ),
      # A virtual machine's sockets to its host belong to no network namespace.
      $when->( $equals, $call{socket}, $first_argument, $when->( $equals, AF_VSOCK, $denied ), $allow ),
      $allow;
    my $header = pack 'S x![P] P', length($filter) / 8, $filter;
    syscall( $call{prctl}, PR_SET_SECCOMP, 2, $header, 0, 0 ) == 0 or die "system calls cannot be filtered: $!\n";
}

my $confined = eval {
    $calls{$machine} or die "clawlab does not know the system calls of $machine\n";
    # A first process that is not yet listening would miss the signal. Bit 10 is SIGUSR1's.
    ## no critic (ProhibitSleepViaSelect): a slim image lacks Time::HiRes.
    select undef, undef, undef, 0.01 until grep { /^SigCgt:\s*\w*(\w{3})$/ && hex($1) & 1 << 9 } lines_of('/proc/1/status');
    kill USR1 => 1;
    leave_network();
    limit_processes();
    # The namespace's own capabilities end with `exec`. This keeps them from coming back.
    syscall( $call{prctl}, PR_CAPBSET_DROP, $_, 0, 0, 0 ) for 0 .. 63;
    filter_calls();
    1;
};
syswrite STDOUT, $confined ? "confined\n" : $@;
exit 1 if !$confined;

# Kubernetes names its API server even in a pod without service links.
delete @ENV{ grep { /^KUBERNETES_/ } keys %ENV };
exec { $program[0] } @program or die "$program[0]: $!\n";
