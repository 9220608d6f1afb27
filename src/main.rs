fn main() -> std::process::ExitCode {
    clawlab::cli::main()
}
