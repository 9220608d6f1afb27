//! clawlab: did this change make my OpenClaw agent better?
