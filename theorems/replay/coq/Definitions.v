(* What the words in the theorems mean. Beside the statements themselves, this is the only file
   that a sceptic has to read. abs, min, max, sqrt, exp and log are Coq's own Rabs, Rmin, Rmax,
   sqrt, exp and ln.

   Coq's functions are total: 1 / 0 is 0, for one. So each theorem also concludes that no
   function in it leaves its domain. *)

From Coq Require Import Classical_Prop.
From Coq Require Export Reals.
#[global] Open Scope R_scope.

(* An integer stands for the real of the same value. All arithmetic is that of the reals. *)
Coercion IZR : Z >-> R.

Definition floor (x : R) : Z := Int_part x.
Definition whole (x : R) : R := floor x.
Definition step (x : R) : R := if Rle_dec 0 x then 1 else 0.
Definition delta (x y : R) : R := if Req_EM_T x y then 1 else 0.

(* x ^ 2, with a literal exponent, is Coq's own. This is for any other exponent. *)
Definition power (x y : R) : R :=
  if Req_EM_T (whole y) y then powerRZ x (floor y)
  else if Rlt_dec 0 x then Rpower x y else 0.

Fixpoint fold (join : R -> R -> R) (empty : R) (f : Z -> R) (first : Z) (count : nat) : R :=
  match count with
  | O => empty
  | S before => join (fold join empty f first before) (f (first + Z.of_nat before)%Z)
  end.

(* Both limits are included. The range is empty if upper < lower. *)
Definition over join empty (f : Z -> R) (lower upper : R) : R :=
  fold join empty f (floor lower) (Z.to_nat (floor upper - floor lower + 1)).

Definition Sum := over Rplus 0.
Definition Product := over Rmult 1.

Definition factorial (n : R) : R := Product (fun i => i) 1 n.

Definition binomial (x k : R) : R :=
  if Rlt_dec k 0 then 0 else Product (fun i => (x - i + 1) / i) 1 k.

(* The digit of base ^ place, when k is written in that base. *)
Definition digit (k place base : R) : R :=
  ((floor k / floor base ^ floor place) mod floor base)%Z.

(* A limit of difference quotients is unique. Where there is none, this says nothing of l. *)
Lemma the_slope (f : R -> R) (x : R) : {l | forall m, derivable_pt_lim f x m -> m = l}.
Proof.
  pose (slopes l := (forall m, derivable_pt_lim f x m -> m = l)
                    /\ (derivable_pt_lim f x l \/ l = 0)).
  assert (one : exists l, slopes l).
  { destruct (classic (exists l, derivable_pt_lim f x l)) as [[l ?]|]; [exists l|exists 0];
      split; eauto using uniqueness_limite. firstorder. }
  destruct (completeness slopes) as [l [above least]]; [|easy|].
  - destruct one as [l [only _]]. exists (Rmax l 0).
    intros m [_ [->%only| ->]]; [apply Rmax_l|apply Rmax_r].
  - exists l. intros m slope. apply Rle_antisym.
    + apply above. split; eauto using uniqueness_limite.
    + apply least. intros k [only _]. right. symmetry. auto.
Qed.

Definition derivative (f : R -> R) (x : R) : R := proj1_sig (the_slope f x).
