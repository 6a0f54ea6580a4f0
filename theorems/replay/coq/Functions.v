(* What the kernel takes for granted about order and about each function, proved from the
   definitions. The variables of each law come in alphabetical order. *)

From Coq Require Import Lia Lra.
From LearningTheorems Require Export Ranges.

(* Order *)

Lemma square a : a ^ 2 >= 0.
Proof. nra. Qed.

Lemma product_nonnegative a b : a >= 0 -> b >= 0 -> a * b >= 0.
Proof. nra. Qed.

Lemma product_positive a b : a > 0 -> b > 0 -> a * b > 0.
Proof. nra. Qed.

Lemma reciprocal_positive a : a > 0 -> 1 / a > 0.
Proof. apply Rdiv_lt_0_compat. lra. Qed.

Lemma antisymmetry a b : a >= b -> a <= b -> a = b.
Proof. lra. Qed.

Lemma integers_are_discrete (k m : Z) : k > m -> k >= m + 1.
Proof. intros. integers. apply IZR_ge. lia. Qed.

(* Functions defined by cases *)

Ltac by_cases :=
  unfold step, delta, Rabs, Rmax, Rmin;
  repeat match goal with |- context [if ?test then _ else _] => destruct test end; lra.

Lemma step_on a : a >= 0 -> step a = 1.
Proof. by_cases. Qed.

Lemma step_off a : a < 0 -> step a = 0.
Proof. by_cases. Qed.

Lemma delta_on a b : a = b -> delta a b = 1.
Proof. by_cases. Qed.

Lemma delta_off a b : a <> b -> delta a b = 0.
Proof. by_cases. Qed.

Lemma abs_by_step a : Rabs a = a * step a - a * (1 - step a).
Proof. by_cases. Qed.

Lemma max_by_step a b : Rmax a b = b + (a - b) * step (a - b).
Proof. by_cases. Qed.

Lemma min_by_step a b : Rmin a b = a - (a - b) * step (a - b).
Proof. by_cases. Qed.

Lemma whole_of_integer (a : R) (k : Z) : a = k -> whole a = k.
Proof. intros ->. apply whole_integer. Qed.

(* Integer powers *)

Lemma power_integer a (k : Z) : power a k = powerRZ a k.
Proof. unfold power. gather. now destruct (Req_EM_T k k). Qed.

Lemma power_of_integers (a k : Z) : (0 <= k)%Z -> power a k = (a ^ k)%Z.
Proof.
  intros. rewrite power_integer, <- (Z2Nat.id k), <- pow_powerRZ by easy. apply pow_IZR.
Qed.

Lemma power_successor a (k : Z) : k >= 0 -> power a (k + 1) = a * power a k.
Proof.
  intros. integers. rewrite !power_integer.
  replace (k + 1)%Z with (Z.of_nat (S (Z.to_nat k))) by lia.
  rewrite <- (Z2Nat.id k) at 2 by lia. now rewrite <- !pow_powerRZ.
Qed.

Lemma power_negative a (k : Z) : power a (- k) = 1 / power a k.
Proof. gather. rewrite !power_integer, powerRZ_neg'. lra. Qed.

(* Factorials and binomials *)

Lemma factorial_zero : factorial 0 = 1.
Proof. now apply over_empty. Qed.

Lemma product_successor f (k : Z) :
  (0 <= k)%Z -> Product f 1 (k + 1)%Z = Product f 1 k * f (k + 1)%Z.
Proof. intros. unfold Product. now rewrite over_last, Z.add_simpl_r by lia. Qed.

Lemma factorial_successor (k : Z) : k >= 0 -> factorial (k + 1) = (k + 1) * factorial k.
Proof. intros. integers. unfold factorial. rewrite product_successor by easy. ring. Qed.

Lemma binomial_negative a (k : Z) : k < 0 -> binomial a k = 0.
Proof. unfold binomial. by_cases. Qed.

Lemma binomial_zero a : binomial a 0 = 1.
Proof. unfold binomial. destruct (Rlt_dec 0 0); [lra|now apply over_empty]. Qed.

Lemma binomial_successor a (k : Z) : (k + 1) * binomial a (k + 1) = (a - k) * binomial a k.
Proof.
  unfold binomial. destruct (Rlt_dec (k + 1) 0), (Rlt_dec k 0) as [negative|?]; try lra.
  - apply integers_are_discrete in negative. replace (k + 1) with 0; lra.
  - rewrite <- plus_IZR, product_successor, plus_IZR by (apply le_IZR; lra). field. lra.
Qed.

Lemma binomial_pascal a (k : Z) : binomial (a + 1) (k + 1) = binomial a k + binomial a (k + 1).
Proof.
  induction k as [k negative|k positive IH] using (upper_induction 0).
  - rewrite (binomial_negative a k) by now apply IZR_lt. gather.
    destruct (Z.eq_dec (k + 1) 0) as [->|]; [rewrite !binomial_zero; lra|].
    rewrite !binomial_negative by (apply IZR_lt; lia). lra.
  - apply IZR_le in positive. apply Rmult_eq_reg_l with (k + 1); [|lra].
    pose proof (binomial_successor a (k - 1)) as before.
    replace ((k - 1)%Z + 1) with (IZR k) in * by (rewrite minus_IZR; ring).
    rewrite Rmult_plus_distr_l, !binomial_successor, IH. rewrite minus_IZR in *. lra.
Qed.

(* Digits *)

Lemma digit_nonnegative (base j k : Z) : base >= 1 -> digit k j base >= 0.
Proof. intros. unfold digit. integers. apply Rle_ge, IZR_le, Z.mod_pos_bound. lia. Qed.

Lemma digit_below_base (base j k : Z) : base >= 1 -> digit k j base <= base - 1.
Proof.
  intros. unfold digit. integers. apply IZR_le. pose (Z.mod_pos_bound (k / base ^ j) base). lia.
Qed.

Lemma digit_top (base d k m : Z) :
  m >= 0 -> k >= 0 -> k < whole (power base m) -> d >= 0 -> d < base ->
  digit (k + d * whole (power base m)) m base = d.
Proof.
  intro. integers. rewrite power_of_integers by easy. intros. unfold digit. integers.
  f_equal. rewrite Z.div_add, Z.div_small by lia. now apply Z.mod_small.
Qed.

Lemma digit_lower (base d j k m : Z) :
  base >= 1 -> j >= 0 -> j < m ->
  digit (k + d * whole (power base m)) j base = digit k j base.
Proof.
  intros. integers. rewrite power_of_integers by lia. unfold digit. gather. f_equal.
  replace m with (m - j - 1 + 1 + j)%Z by lia.
  rewrite !Z.pow_add_r, Z.pow_1_r, !Z.mul_assoc, Z.div_add by (try apply Z.pow_nonzero; lia).
  apply Z.mod_add. lia.
Qed.

(* Roots, exponentials and real powers *)

Lemma sqrt_nonnegative a : a >= 0 -> sqrt a >= 0.
Proof. intros. apply Rle_ge, sqrt_pos. Qed.

Lemma sqrt_square a : a >= 0 -> sqrt a ^ 2 = a.
Proof. intros. apply pow2_sqrt. lra. Qed.

Lemma exp_sum a b : exp (a + b) = exp a * exp b.
Proof. apply exp_plus. Qed.

Lemma exp_tangent a : exp a >= 1 + a.
Proof. apply Rle_ge, exp_ineq1_le. Qed.

Lemma exp_log a : a > 0 -> exp (ln a) = a.
Proof. apply exp_ln. Qed.

Lemma log_exp a : ln (exp a) = a.
Proof. apply ln_exp. Qed.

Lemma power_real a b : a > 0 -> power a b = exp (b * ln a).
Proof.
  intros. unfold power. destruct (Req_EM_T _ b) as [integer|].
  - rewrite powerRZ_Rpower by easy. now rewrite <- integer at 2.
  - now destruct (Rlt_dec 0 a).
Qed.

Lemma power_of_zero b : b > 0 -> power 0 b = 0.
Proof.
  intros positive. unfold power. destruct (Req_EM_T _ b) as [integer|]; [|by_cases].
  rewrite <- integer in positive. apply lt_IZR in positive.
  destruct (floor b); try easy. apply pow_i. lia.
Qed.

(* The kernel also trusts that some functions keep to the integers. *)

Definition integer (x : R) : Prop := exists k : Z, x = k.

Lemma integer_plus a b : integer a -> integer b -> integer (a + b).
Proof. intros [k ->] [m ->]. gather. now eexists. Qed.

Lemma integer_times a b : integer a -> integer b -> integer (a * b).
Proof. intros [k ->] [m ->]. gather. now eexists. Qed.

Lemma integer_over join (empty : Z) f a b :
  (forall x y, integer x -> integer y -> integer (join x y)) -> (forall i, integer (f i)) ->
  integer (over join empty f a b).
Proof. intros. unfold over. induction (Z.to_nat _); simpl; [now eexists|auto]. Qed.

Lemma integer_binomial (a k : Z) : integer (binomial a k).
Proof.
  revert a. induction k as [k negative|k positive IH] using (upper_induction 0); intros a.
  { exists 0%Z. now apply binomial_negative, IZR_lt. }
  assert (pascal : forall a : Z, binomial (a + 1)%Z k = binomial a (k - 1)%Z + binomial a k).
  { intros b. generalize (binomial_pascal b (k - 1)). gather. now rewrite Z.sub_add. }
  induction a as [|a IHa|a IHa] using Z.peano_ind.
  - destruct (Z.eq_dec k 0) as [->|]; [exists 1%Z; apply binomial_zero|]. exists 0%Z.
    assert (first : (1 <= k)%Z) by lia. clear - first. pattern k.
    apply Z.le_ind with 1%Z; auto; [now intros x y ->| |].
    + generalize (binomial_successor 0 0). rewrite Rplus_0_l. lra.
    + intros m above zero. apply IZR_le in above. generalize (binomial_successor 0 m).
      rewrite succ_IZR, zero. nra.
  - unfold Z.succ. rewrite pascal. now apply integer_plus.
  - specialize (pascal (Z.pred a)). replace (Z.pred a + 1)%Z with a in pascal by lia.
    destruct IHa as [x ?], (IH (Z.pred a)) as [y ?]. exists (x - y)%Z. rewrite minus_IZR. lra.
Qed.
